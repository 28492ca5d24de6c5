Feature: A result is not extended to a rule that excludes its example
  Scenario: Early slips
    Given the card is active
    And the failure count is less than 2
    When the customer mistypes
    Then add 1 to the failure count

  Scenario: The last slip
    Given the card is active
    And the failure count is 2
    When the customer mistypes
    Then the card should be blocked
    And the failure count should be 3
