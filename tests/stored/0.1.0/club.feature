Feature: Club

  @types
  Scenario: What there is
    * the members are a set of people
    * the total is between $0.00 and $2.00
    * the amount is between $0.49 and $0.50

  Scenario: Paying
    Given an empty till
    And the door is open
    When the guest pays $0.50
    Then add the amount to the total

  Scenario: Paying again
    Given the till shows $1.00
    When the guest contributes $0.49
    Then the takings should be $1.49

  Scenario: Joining
    When "Ada" signs up
    Then add "Ada" to the members

  @wip
  Scenario: Leaving
    When the guest leaves
    Then the total wobbles by 1
