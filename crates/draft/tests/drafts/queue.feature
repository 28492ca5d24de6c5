Feature: A queue
  Scenario: Arriving
    When "Ada" arrives
    Then "Ada" joins the back of the line

  Scenario: Being served
    Given the first of the line is "Ada"
    When the clerk serves
    Then remove the first of the line
    And the current customer should be "Ada"
