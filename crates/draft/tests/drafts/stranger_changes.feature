Feature: A change to an account that the call does not name
  Scenario: Who is paid?
    Given the balance of account "A" is 10
    And the balance of account "B" is 10
    When the clerk credits 4 to account "A"
    Then the balance of account "A" should be 14
    And the balance of account "B" should be 6
