Feature: Clock
  Scenario: Tick
    Given the minute is 10
    And the hour is 3
    When the clock ticks
    Then the minute should be 11
    And the hour should be 3
  Scenario: Roll over
    Given the minute is 59
    And the hour is 3
    When the clock ticks
    Then the minute should be 0
    And the hour should be 4
