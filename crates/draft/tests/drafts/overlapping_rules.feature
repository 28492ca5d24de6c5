Feature: Stated rules that overlap
  Scenario: Hot
    Given the temperature is at least 30
    When the sensor reports
    Then the fan should be on

  Scenario: Cool
    Given the temperature is at most 30
    When the sensor reports
    Then the fan should be off
