Feature: Overdraft fee
  Scenario: In credit
    Given the balance is 100
    When I withdraw 40
    Then the balance should be 60
  Scenario: Overdrawn
    Given the balance is 30
    When I withdraw 50
    Then the balance should be -25
