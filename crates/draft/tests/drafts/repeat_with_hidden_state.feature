Feature: A report that follows only the second of two like calls
  Scenario: Knocking twice
    Given the door is closed
    When the visitor knocks
    And the visitor knocks
    Then the dog should bark
