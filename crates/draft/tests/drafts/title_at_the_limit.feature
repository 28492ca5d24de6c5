Feature: Freezer
  Scenario: Too warm
    Given the temperature is -10
    When the monitor samples
    Then the alarm should be on
  Scenario: Fine
    Given the temperature is -20
    When the monitor samples
    Then the alarm should be off
  Scenario: At the limit
    Given the temperature is -18
    When the monitor samples
    Then the alarm should be off
