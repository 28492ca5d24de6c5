Feature: Canal lock
  Background:
    Given the safe difference is 5 cm
  Scenario: Levels match
    Given the chamber level is 200 cm
    And the river level is 203 cm
    And the gate is closed
    When the keeper opens the gate
    Then the gate should be open
  Scenario: River too high
    Given the chamber level is 200 cm
    And the river level is 260 cm
    And the gate is closed
    When the keeper opens the gate
    Then the request should be refused
  Scenario: Chamber too high
    Given the chamber level is 280 cm
    And the river level is 220 cm
    And the gate is closed
    When the keeper opens the gate
    Then the request should be refused
  Scenario: Shutting
    Given the gate is open
    When the keeper closes the gate
    Then the gate should be closed
  Scenario: A boat leaves
    Given the basin contains only "Heron"
    When boat "Heron" leaves
    Then the basin should be empty
