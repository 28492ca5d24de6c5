Feature: Slew
  Background:
    Given the maximum step is 5
  Scenario Outline: Move towards the target
    Given the position is <p>
    When the servo moves towards <t>
    Then the position should be <n>
    Examples:
      | p  | t  | n  |
      | 10 | 12 | 12 |
      | 10 | 30 | 15 |
      | 20 | 0  | 15 |
