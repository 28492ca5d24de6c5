Feature: A walk through the model

  Scenario: A walk through the model
    Given the members are empty
    And the total is $0.00
    When the guest pays $0.50
    Then the total should be $0.50
    When "PERSON1" joins
    Then "PERSON1" should be in the members
    And the total should be $0.50
