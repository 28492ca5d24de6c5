Feature: Two reasons to refuse
  Background:
    Given the daily limit is 300

  Scenario: Within both
    Given the balance is 400
    When the customer withdraws 300
    Then the balance should be 100

  Scenario: Over the limit
    Given the balance is 400
    When the customer withdraws 350
    Then there should be an "over limit" error

  Scenario: Overdrawn
    Given the balance is 40
    When the customer withdraws 60
    Then there should be an "insufficient funds" error
