Feature: An example that happens to change nothing does not replace the rule
  @initial
  Scenario: Start
    * the total is 0

  Scenario: The rule
    When the period ends
    Then set the total to 0

  Scenario: An example
    Given the total is 0
    And the mode is running
    When the period ends
    Then the total should be 0
    And the mode should be running
