Feature: Transfer limit
  Scenario: Normal
    Given the balance is $5000
    When the customer transfers $300
    Then the balance should be $4700
  Scenario: Too large
    Given the balance is $5000
    When the customer transfers $1500
    Then the transfer should be refused with "Transfers are limited to $1000"
