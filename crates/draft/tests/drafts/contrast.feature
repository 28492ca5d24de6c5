Feature: Two reports that differ in one number
  Scenario: Warm
    Given the temperature is 30
    When the sensor reports
    Then the fan should be running

  Scenario: Cold
    Given the temperature is 5
    When the sensor reports
    Then the heater should be glowing
