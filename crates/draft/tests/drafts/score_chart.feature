Feature: Early warning score
  Scenario Outline: Pulse score
    When the nurse records a pulse of <p>
    Then the score should be <s>
    Examples:
      | p   | s |
      | 40  | 3 |
      | 41  | 1 |
      | 50  | 1 |
      | 51  | 0 |
      | 90  | 0 |
      | 91  | 1 |
      | 110 | 1 |
      | 111 | 2 |
      | 130 | 2 |
      | 131 | 3 |
