Feature: History of readings
  Scenario: Record
    Given the readings are 4, 9
    When the sensor reports 6
    Then the readings should be 4, 9, 6
  Scenario: Oldest dropped
    Given the readings are 4, 9, 6
    When the sensor reports 2
    Then the readings should be 9, 6, 2
