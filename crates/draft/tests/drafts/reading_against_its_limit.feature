Feature: Steam boiler
  Background:
    Given the maximum level is 800
    And the minimum level is 200
  Scenario: Pump starts when the water is low
    Given the water level is 150
    And the pump is off
    When the controller checks the level
    Then the pump should be on
  Scenario: Pump stays off in the normal range
    Given the water level is 500
    And the pump is off
    When the controller checks the level
    Then the pump should be off
  Scenario: Pump stops when the water is high
    Given the water level is 850
    And the pump is on
    When the controller checks the level
    Then the pump should be off
  Scenario: Pump keeps going
    Given the water level is 500
    And the pump is on
    When the controller checks the level
    Then the pump should be on
