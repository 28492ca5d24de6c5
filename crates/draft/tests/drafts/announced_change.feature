Feature: A change that one title announces is not extended to the other example
  Scenario: A slip is counted
    Given the card is active
    And the failure count is 0
    When the customer mistypes
    Then the failure count should be 1

  Scenario: The third slip blocks the card
    Given the card is active
    And the failure count is 2
    When the customer mistypes
    Then the card should be blocked
    And the failure count should be 3
