Feature: No call is seen on its own
  Scenario: Up and down
    Given the level is 10
    When the operator pours 7
    And the operator drains 4
    Then the level should be 13

  Scenario: Ticks
    Given the clock is 3
    When the timer ticks
    And the timer ticks
    And the timer ticks
    Then the clock should be 9
