Feature: A word that changes at the end of a run
  Scenario: One wrong PIN
    Given the card is active
    And the attempts are 0
    When the customer mistypes
    Then the attempts should be 1
    And the card should be active

  Scenario: Three wrong PINs
    Given the card is active
    And the attempts are 0
    When the customer mistypes
    And the customer mistypes
    And the customer mistypes
    Then the card should be blocked
