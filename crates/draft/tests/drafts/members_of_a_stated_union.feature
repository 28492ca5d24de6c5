Feature: An example about single members joins a rule for the whole set
  @types
  Scenario: Types
    * the lamps are exactly "red" and "green"
    * the lit lamps are a set of lamps

  Scenario: The rule
    When the tester presses the button
    Then add every lamp to the lit lamps

  Scenario: An example
    Given the lit lamps are empty
    When the tester presses the button
    Then "red" should be in the lit lamps
