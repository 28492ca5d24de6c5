Feature: Five examples do not vouch for two or three formulas
  Scenario Outline: Rows
    Given the points are <before>
    When the customer spends <amount>
    Then the points should be <after>
    Examples:
      | before | amount | after |
      | 7 | 37 | 25 |
      | 200 | 27 | 207 |
      | 13 | 20 | 26 |
      | 20 | 12 | 33 |
      | 0 | 19 | 18 |
