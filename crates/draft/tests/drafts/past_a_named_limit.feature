Feature: Lift
  Background:
    Given the maximum load is 600 kg
  Scenario: Move
    Given the lift is at floor 1
    And the load is 300 kg
    When floor 4 is requested
    Then the lift should be at floor 4
  Scenario: Overloaded
    Given the lift is at floor 2
    And the load is 650 kg
    When floor 5 is requested
    Then the lift should be at floor 2
    And the overload light should be on
