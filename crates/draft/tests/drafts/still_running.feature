Feature: Watchdog
  Background:
    Given the timeout is 5
  Scenario: Tick
    Given the counter is 2
    When the clock ticks
    Then the counter should be 3
    And the system should be running
  Scenario: Expiry
    Given the counter is 4
    And the system is running
    When the clock ticks
    Then the system should be halted
  Scenario: Kick
    Given the counter is 3
    When the task kicks the watchdog
    Then the counter should be 0
