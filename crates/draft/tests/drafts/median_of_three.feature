Feature: Median select
  Scenario Outline: Middle value
    Given the first reading is <a>
    And the second reading is <b>
    And the third reading is <c>
    When the voter runs
    Then the output should be <o>
    Examples:
      | a  | b  | c  | o  |
      | 10 | 12 | 50 | 12 |
      | 31 | 7  | 33 | 31 |
      | 25 | 90 | 28 | 28 |
