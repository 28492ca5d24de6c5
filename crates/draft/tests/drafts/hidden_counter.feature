Feature: Nothing counts the calls
  Scenario: Three wrong PINs
    Given the card is active
    When the customer mistypes
    And the customer mistypes
    And the customer mistypes
    Then the card should be blocked
