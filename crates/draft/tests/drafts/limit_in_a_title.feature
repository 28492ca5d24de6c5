Feature: Speed
  Scenario: A normal speed
    Given the speed is 0
    When the driver sets the speed to 90
    Then the speed should be 90
  Scenario: Speeds above 120 are refused
    Given the speed is 0
    When the driver sets the speed to 150
    Then the request should be refused
