Feature: Cruise control
  Scenario: Engage
    Given the speed is 80 km/h
    And cruise control is off
    When the driver presses set
    Then cruise control should be on
    And the target speed should be 80 km/h
  Scenario: Too slow
    Given the speed is 20 km/h
    And cruise control is off
    When the driver presses set
    Then cruise control should be off
  Scenario: Just fast enough
    Given the speed is 30 km/h
    And cruise control is off
    When the driver presses set
    Then cruise control should be on
  Scenario: Brake
    Given cruise control is on
    When the driver brakes
    Then cruise control should be off
