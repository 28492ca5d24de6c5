Feature: Duty pumps
  Scenario: Rotate
    Given the duty order is "P1", "P2"
    When the operator swaps the pumps
    Then the duty order should be "P2", "P1"
