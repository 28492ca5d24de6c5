Feature: Tank

  Background:
    Given the level is 20

  @types
  Scenario: Types
    * the level is between 0 and 10

  Scenario: Draining
    When the operator drains the tank
    Then the level should be 0
