Feature: Daily limit
  A customer may withdraw at most $400 at a time.

  Scenario: Fine
    Given the balance is $1000
    When the customer withdraws $100
    Then the balance should be $900
  Scenario: Too much
    Given the balance is $1000
    When the customer withdraws $700
    Then the request should be refused
