Feature: Heading
  Scenario Outline: Turn
    Given the heading is <h>
    When the pilot turns by <d>
    Then the heading should be <n>
    Examples:
      | h   | d   | n   |
      | 90  | 45  | 135 |
      | 350 | 20  | 10  |
      | 10  | -30 | 340 |
