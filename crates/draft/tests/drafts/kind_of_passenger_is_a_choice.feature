Feature: Fares
  Scenario: Child
    When the clerk books passenger "child"
    Then the fare should be 5
  Scenario: Adult
    When the clerk books passenger "adult"
    Then the fare should be 12
