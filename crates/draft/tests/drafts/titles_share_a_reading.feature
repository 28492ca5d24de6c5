Feature: Steps that differ in their numbers alone, under titles that matter

  Scenario: Successfully withdraw a little
    Given the balance is 10
    When the amount is 3
    Then the balance should be 7

  Scenario: Successfully deposit a little
    Given the balance is 10
    When the amount is 3
    Then the balance should be 13

  Scenario: Withdraw more
    Given the balance is 50
    When the amount is 20
    Then the balance should be 30
