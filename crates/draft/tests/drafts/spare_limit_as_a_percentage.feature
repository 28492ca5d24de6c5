Feature: Loan to value
  Background:
    Given the maximum ratio is 80%
  Scenario: Fine
    Given the house value is $200000
    And the loan is $0
    When the customer borrows $150000
    Then the loan should be $150000
  Scenario: Too much
    Given the house value is $200000
    And the loan is $0
    When the customer borrows $170000
    Then the request should be refused
