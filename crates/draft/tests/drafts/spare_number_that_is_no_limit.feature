Feature: Loans
  Background:
    Given the loan fee is $5
  Scenario: Adult
    Given the age is 30
    And the balance is $100
    And the loan is pending
    When the clerk approves the loan
    Then the loan should be approved
  Scenario: Minor
    Given the age is 15
    And the balance is $100
    And the loan is pending
    When the clerk approves the loan
    Then the request should be refused
