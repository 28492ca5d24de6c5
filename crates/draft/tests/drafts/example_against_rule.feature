Feature: An example that breaks a stated rule
  @initial
  Scenario: Start
    * the credit is 2

  Scenario: The rule
    When the customer deposits an amount
    Then add the amount to the credit

  Scenario: A slip
    Given the credit is 12
    When the customer deposits 4
    Then the credit should be 17
