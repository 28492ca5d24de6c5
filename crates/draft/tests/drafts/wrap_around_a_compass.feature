Feature: Heading
  Scenario Outline: Turn
    Given the heading is <h>
    When the pilot turns right by <t> degrees
    Then the heading should be <a>
    Examples:
      | h | t | a |
      | 10 | 30 | 40 |
      | 350 | 20 | 10 |
      | 270 | 90 | 0 |
