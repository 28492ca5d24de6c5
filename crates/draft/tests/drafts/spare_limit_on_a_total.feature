Feature: Takeoff weight
  Background:
    Given the maximum weight is 1000 kg
  Scenario: Light enough
    Given the cargo weight is 400 kg
    And the fuel weight is 300 kg
    And the aircraft is parked
    When the pilot requests takeoff
    Then the aircraft should be cleared
  Scenario: Overloaded
    Given the cargo weight is 800 kg
    And the fuel weight is 300 kg
    And the aircraft is parked
    When the pilot requests takeoff
    Then the request should be refused
