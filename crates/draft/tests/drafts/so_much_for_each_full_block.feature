Feature: Loyalty points
  Scenario Outline: Earn
    Given the points are <p>
    When the customer spends $<s>
    Then the points should be <a>
    Examples:
      | p | s | a |
      | 0 | 9 | 0 |
      | 10 | 10 | 15 |
      | 7 | 25 | 17 |
      | 100 | 99 | 145 |
      | 3 | 40 | 23 |
