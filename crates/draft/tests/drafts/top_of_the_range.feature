Feature: Tank
  @types
  Scenario: Types
    * the level is between 0 and 10
  Scenario: Filling
    Given the level is 3
    When the operator fills the tank
    Then the level should be 10
