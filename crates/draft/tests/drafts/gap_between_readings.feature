Feature: Disagreement
  Scenario Outline: Compare channels
    Given the primary reading is <p>
    And the backup reading is <b>
    When the monitor compares them
    Then the status should be <s>
    Examples:
      | p   | b   | s      |
      | 100 | 102 | agreed |
      | 102 | 100 | agreed |
      | 100 | 110 | faulty |
      | 110 | 100 | faulty |
      | 50  | 50  | agreed |
