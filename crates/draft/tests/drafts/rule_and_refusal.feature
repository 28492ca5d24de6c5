Feature: A stated effect, and a refusal by example
  Scenario: The rule
    When the customer spends an amount
    Then subtract the amount from the credit

  Scenario: Too much
    Given the credit is 3
    When the customer spends 5
    Then it should be refused
