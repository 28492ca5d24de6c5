Feature: Weighted score
  Scenario Outline: Triage
    When the nurse records <a> falls and <b> wounds
    Then the score should be <s>
    Examples:
      | a | b | s |
      | 1 | 0 | 3 |
      | 0 | 1 | 2 |
      | 2 | 2 | 10 |
      | 3 | 1 | 11 |
