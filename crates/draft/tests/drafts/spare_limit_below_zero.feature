Feature: Overdraft
  Background:
    Given the overdraft limit is $200
  Scenario: Into the overdraft
    Given the balance is $100
    When the customer withdraws $250
    Then the balance should be -$150
  Scenario: Past the overdraft
    Given the balance is $100
    When the customer withdraws $350
    Then the withdrawal should be refused
