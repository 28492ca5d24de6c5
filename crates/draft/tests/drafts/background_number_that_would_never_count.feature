Feature: Tank
  Background:
    Given the trip level is 90
  Scenario: Normal
    Given the level is 50
    And the pump is on
    When the controller samples
    Then the pump should be on
  Scenario: Tripped
    Given the level is 90
    And the pump is on
    When the controller samples
    Then the pump should be off
