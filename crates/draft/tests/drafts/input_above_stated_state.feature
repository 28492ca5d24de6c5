Feature: An input must reach past state that a rule pushes up
  Scenario: Too much
    Given the balance is at least 10
    When the customer pays an amount
    And the amount is more than the balance
    Then it should be refused
