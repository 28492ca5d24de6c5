Feature: Tank
  Background:
    Given the high level is 90
  Scenario: Normal
    Given the level is 50
    And the pump is on
    When the controller samples
    Then the pump should be on
  Scenario: High
    Given the level is 90
    And the pump is on
    When the controller samples
    Then the pump should be off
