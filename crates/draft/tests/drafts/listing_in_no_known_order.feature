Feature: Words shuffled
  Scenario: Swap
    Given the duty order is "P1", "P2", "P3"
    When the operator swaps the pumps
    Then the duty order should be "P2", "P1", "P3"
