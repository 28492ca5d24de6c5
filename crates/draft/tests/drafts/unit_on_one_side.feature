Feature: A unit on the input alone
  Scenario Outline: Draining stops at empty
    Given the level is <a>
    When the operator drains <n> litres
    Then the level should be <b>
    Examples:
      | a  | n  | b  |
      | 50 | 20 | 30 |
      | 10 | 20 | 0  |
      | 5  | 9  | 0  |
  Scenario: Temperature falls
    Given the temperature is 2
    When the cooler removes 5 degrees
    Then the temperature should be -3
