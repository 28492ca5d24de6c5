Feature: One example with an unexplained input is no rule
  Scenario: Change
    When the customer pays 25
    Then the change should be 4
