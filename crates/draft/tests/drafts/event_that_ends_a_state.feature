Feature: Dead man
  Background:
    Given the vigilance period is 60 seconds
  Scenario: Tick
    Given the timer is 45 seconds
    And the brake is released
    When 10 seconds pass
    Then the timer should be 35 seconds
    And the brake should be released
  Scenario: Expiry
    Given the timer is 5 seconds
    And the brake is released
    When 10 seconds pass
    Then the timer should be 0 seconds
    And the brake should be applied
  Scenario: Acknowledge
    Given the timer is 12 seconds
    When the driver presses the pedal
    Then the timer should be 60 seconds
